commands: [limpiar datos, eliminar, elimina, elimine, borrar, borra, suprimir, quitar, destruir, purgar, vaciar papelera,
  vaciar la papelera, desinstalar, pagar, paga, comprar, compra ya, reservar, reembolsar, enviar, envía, reenviar, transferir,
  donar, publicar, suscribirse, darse de baja, desactivar, revocar, fusionar, vaciar, remover, retirar, mandar, despublicar,
  eliminarl*, elimínal*, borrarl*, bórral*, envíame, enviarme, enviarl*, envíe, volver a enviar, quita, publicarl*,
  anular publicación, anular la publicación, devolver el dinero, pague, compre, anonimizar, sobrescribir]
confirms: [confirmar, realizar, hacer, finalizar, tramitar, completar, procesar, efectuar, ejecutar]
acts: [pedido, compra, pago, reserva, transferencia, eliminación, borrado, reembolso, devolución, orden]
ends: [cancelar, cerrar, anular, abandonar, terminar, finalizar, rescindir]
holdings: [suscripción, cuenta, pedido, reserva, organización, pago, plan, contrato, membresía, orden]
looks: [ver, mostrar, imprimir, buscar, editar, gestionar, cómo]
trifles: [filtro*, formato, búsqueda]
joins: [y]
agrees: [sí, aceptar, confirmar, continuar, vale]
declines: [cancelar, no, cerrar, volver, atrás, mantener, conservar]
negations: [nunca]
warnings: [eliminad*, eliminará*, borrad*, borrará*, eliminación, no se puede deshacer, permanentemente]
ambiguous: [reembolso]
pointers: [este, esta, estos, estas, todo*, toda*, mi, mis]
bounds: [menos de, más de, hasta, carrito, cesta, saldo]
consent: [utiliza*, usamos, consentimiento, privacidad]
